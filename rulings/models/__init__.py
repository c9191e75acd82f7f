from rulings.models.errata import Erratum
from rulings.models.prepared import PreparedQuestion
from rulings.models.rulings import Citation, Ruling
from rulings.models.submissions import Submission
from rulings.models.suggestions import Resemblance

__all__ = ["Citation", "Erratum", "PreparedQuestion", "Resemblance", "Ruling", "Submission"]
