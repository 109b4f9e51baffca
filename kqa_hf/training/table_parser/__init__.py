"""Training the parser of the table language: from written examples, and from answers alone."""
