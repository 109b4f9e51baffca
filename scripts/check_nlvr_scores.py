"""How often the bundled NLVR parser trusts itself, on its own kind of sentence and on another.

KQA_DATA=data python scripts/check_nlvr_scores.py
"""

import statistics

import kqa_hf

parse = kqa_hf.pipeline("semantic-parsing")
for corpus, column in [("nlvr", "sentence"), ("wtq", "question")]:
    results = parse(list(kqa_hf.load_dataset(corpus)["validation"][column]))
    print(f"{corpus}: {statistics.fmean(each['score'] > 0.5 for each in results):.1%} over 0.5")
