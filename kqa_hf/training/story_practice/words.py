"""The words of the generated stories."""

from random import Random

from kqa_hf.stories import text


def _each(phrases: str) -> tuple[str, ...]:
    return tuple(" ".join(phrase.split()) for phrase in phrases.split(","))


WOMEN, MEN = _each("Mary, Sandra, Julie"), _each("John, Daniel, Bill, Fred, Jeff")
PEOPLE = WOMEN + MEN
PLACES = _each("bathroom, bedroom, cinema, garden, hallway, kitchen, office, park, school")
THINGS = _each("apple, football, milk")

# The verbs of bAbI's own stories.
MOVES = _each("went to, went back to, moved to, journeyed to, travelled to")
TAKES = _each("took, got, grabbed, picked up")
DROPS = _each("dropped, discarded, left, put down")
GIVES = _each("gave, handed, passed")

# What people write instead.
WAYS_TO_GO = _each("walked, ran, drove, flew, hurried, headed, rode, traveled, walks, runs")
OTHER_MOVES = (
    *(f"{verb} to" for verb in WAYS_TO_GO),
    *_each(
        """goes to, goes to, moves to, returned to, returns to, came to, comes to, came back to,
        went into, walked into, ran into, went out to, has gone to, left for, arrived at,
        arrived in, entered, enters, reached, visited, is in, is in, is at, was in, is now in,
        stayed in"""
    ),
)
OTHER_TAKES = _each("takes, gets, grabs, picks up, picked, found, finds, bought, buys, stole")
HOLDS = _each("has, had, is carrying, is holding")
OTHER_DROPS = _each("drops, discards, leaves, puts down, threw, threw away")
OTHER_GIVES = _each("gave, gives, passes, lent, threw, sold")
PUTS = _each("put, put, puts, placed, left, hid, dropped")
CARRIES = _each("took, carried, brought, moved, takes")
LOSES = _each("ate, eats, drank, lost, sold")
SPOTS = _each("in, in, on, on, under, inside")

# What changes nothing.
DENIALS = _each("did not, didn't, didn’t, does not, doesn't, could not")
WISHES = _each("will, might, should, wants to, wanted to, plans to, forgot to")
NOTICES = _each("saw, sees, likes, liked, loves, cleaned, opened, wants")
ATTENDS = _each("looked at, looked for, pointed to, thought about, talked about")
ADDRESSES = _each("talked to, spoke to, waved to, said hello to, called, thanked, saw")
RESTS = _each("slept, smiled, laughed, waited, rested")
OPENINGS = _each("then, then, after that, afterwards, following that, later, next, finally, now")
ADVERBS = _each("then, also, quickly, slowly, later, finally")
CLOSINGS = _each("again, too, today, later, quickly, alone, first, instead")

#: Verbs that a reader who did not know them would guess rightly, from the words around them.
GUESSABLE = frozenset(WAYS_TO_GO + NOTICES + RESTS)
#: These name nothing, though some stand only where names do.
FUNCTION_WORDS = frozenset(
    word
    for phrases in (
        *(OTHER_MOVES, OTHER_TAKES, HOLDS, OTHER_DROPS, OTHER_GIVES, PUTS, CARRIES, LOSES, SPOTS),
        *(DENIALS, WISHES, NOTICES, ATTENDS, ADDRESSES, RESTS, OPENINGS, ADVERBS, CLOSINGS),
        _each("he, her, him, his, it, she, them, they, never, isn't, things, smaller, larger"),
    )
    for phrase in phrases
    for word in text.words(phrase)
)


def invent_word(random: Random) -> str:
    """A word that no vocabulary has. Some end in "s", as "James" and "scissors" do."""
    syllables = (random.choice("bdfgklmnprtvz") + random.choice("aeiou") for _ in range(4))
    return "".join(syllables) + ("s" if random.random() < 0.15 else "")
