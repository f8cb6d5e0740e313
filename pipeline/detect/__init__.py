"""Find personal data in a document. A pure function of the document and the policy."""

from pipeline.model.folder import SHIPPED, ModelFolder
from presets.policy import Policy, preset


def warm_up(policy: Policy | None = None, model: ModelFolder = SHIPPED) -> None:
    """Load the dictionaries and the models now, rather than with the first file."""
    from extractors import read_text
    from pipeline.detect.detection import detect

    sample = "Отчёт сдала Анна Зюзюкина (Anna Ziuziukina), ООО «Пример», тел. +44 20 7946 0000, ул. Новая, д. 1."
    detect(read_text(sample), policy or preset("default"), model=model)
