"""How large a book may be, whether it is imported, written or mended."""

MAX_SECTIONS = 200_000
MAX_DEPTH = 12  # sections inside sections; deeper items stay in their parent's text
