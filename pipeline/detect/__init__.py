"""Find personal data in a document. A pure function of the document and the policy."""


def warm_up(ner: bool = True) -> None:
    """Load the dictionaries, and the model, now rather than with the first file."""
    from extractors import read_text
    from pipeline.detect.detection import detect
    from presets.policy import preset

    sample = "Отчёт сдала Анна Зюзюкина (Anna Ziuziukina), ООО «Пример», тел. +44 20 7946 0000, ул. Новая, д. 1."
    detect(read_text(sample), preset("default").changed({"ner": ner}))
