"""What each piece of evidence is worth when a book's numbering is read. Scores add up; the best reading wins.

Leaving a line as ordinary text scores 0, so a line starts a section when its look and its fit sum to more.
"""


class Look:
    """How a numbered line looks, whatever its number."""

    MARKED = 2.5  # the format itself numbers it or calls it a heading
    OPENS_PARAGRAPH = 2.0
    AFTER_FULL_STOP = 1.5  # the line before ends a sentence, but fills its column
    AFTER_SHORT_LINE = 1.0
    AFTER_FULL_LINE = -1.0
    AFTER_BROKEN_PHRASE = -2.0  # the line before ends in "the" or a comma
    AFTER_POINTER = -2.5  # the line before ends in "see" or "rule"
    PROMINENT = 1.0
    BOOKMARKED = 6.0
    NO_WORDS = -1.0
    BEFORE_UNIT = -4.0  # "2.5 metres"
    BEFORE_SMALL_LETTER = -2.0
    CLOSED_BEFORE_SMALL_LETTER = -0.5  # "4.1. the"
    AS_CITED = -1.0  # books print "(a)" alone, and cite it as "3.02(a)"
    LIKE_A_CODE = -1.0  # "D20"
    LIKE_A_QUANTITY = -2.0  # "2-4 Players", "3v3", "2d6"


class Step:
    """How a number follows the last of its list."""

    NEXT = 3.0
    REPEATED = -1.5
    BACKWARD = -4.0
    ANOTHER_TOPIC = 0.75  # the letters of G101 and I101 name topics, in any order
    # The most numbers skipped, and the score. Nothing but a rule looks like "4.7"; much looks like "7.".
    DISTINCTIVE_GAPS = ((2, 1.5), (10, 0.75))
    DISTINCTIVE_LEAP = 0.0
    PLAIN_GAPS = ((1, 0.5), (4, -1.0))
    PLAIN_LEAP = -2.5
    SECOND_LIST = -0.5  # "1." again under the same parent
    TITLED_AND_LATER = 0.0  # the least that a titled item scores after a titled one
    OTHER_TYPE = -1.5
    ONLY_ONE_TITLED = -0.25
    OTHER_LIST_DEPTH = -3.0
    ONLY_ONE_IN_LIST = -0.5
    EACH_LEVEL_UP = -0.01  # breaks ties in favour of the innermost list
    MISPLACED = 0.1  # a rule out of order, which the sequence ignores
    CHAPTER_AMONG_RULES = -1.0  # "5 Scoring" after 4.9, where chapter 4 had no heading
    UNTITLED_CHAPTER_AMONG_RULES = -3.0


class Opening:
    """How well a number starts a list."""

    FIRST = 2.0
    RUNS_ON = 2.25  # its numbers carry on from an earlier chapter
    RESUMES_INSIDE_ANOTHER = -1.0
    MIDWAY_BUT_DISTINCT = 0.5
    MIDWAY_AS_THE_BOOKS_FIRST = -0.5
    AT_TWO = -1.5
    MIDWAY = -3.0
    DEEPER_LIST = 0.5  # where the format marks lists
    NO_DEEPER_LIST = -3.0
    # Inside a list of its own style:
    NESTED_DISTINCTIVE = -6.0
    NESTED_LESSER = -0.5  # after a colon, or in smaller type
    NESTED_AT_A_REMOVE = -1.5
    NESTED_DIRECTLY = -2.25
    # A number such as 4.1 under no chapter 4:
    FIRST_PATH = 1.5
    LATER_PATH = 0.0
    PATH_RUNS_ON = -0.75
    PATH_STARTS_AGAIN = -1.5


class Heading:
    """An unnumbered heading."""

    EMPTIES_A_RULE = -1.0  # right under a numbered title, which it would leave with no text
    INSIDE_A_RULE = -0.5
    BESIDE_ITS_LIKE = 0.1


class Closing:
    """What is rare among the sections that a new one ends."""

    LIST_OF_ONE = -1.0
    HEADING_OVER_NOTHING = -1.5
