"""What a converted model's folder holds besides CTranslate2's own files."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

TOKENIZER_FILE = "tokenizer.json"
HEAD_FILE = "head.npy"  # a reranker's last layer: its weights, then its bias
PROFILE_FILE = "profile.json"


@dataclass(frozen=True)
class Profile:
    max_tokens: int
    first_token_pooling: bool = False
    positions_as_types: bool = False

    def save(self, folder: Path) -> None:
        (folder / PROFILE_FILE).write_text(json.dumps(asdict(self)), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Profile":
        return cls(**json.loads((folder / PROFILE_FILE).read_text(encoding="utf-8")))
