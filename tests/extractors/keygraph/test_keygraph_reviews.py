from saguru.extractors.base import Subject
from saguru.extractors.profiles.building import build_profile
from saguru.extractors.profiles.findings import Identity, SourcePage

TEXTS = ["こもれびのプリンはカラメルが苦めです。窓際の席でした。", "カラメルのかかったプリンを注文。こもれびは久々。"]


def topics(texts):
    facts = {"polarity": "positive", "aspects": [], "rating": None, "date": None, "score": 1, "xpath": None}
    facts["opinions"] = []
    place = {"site": "a.example", "url": "https://a.example/"}
    reviews = [{"text": text, **facts, **place} for text in texts]
    page = SourcePage(identity=Identity(), attributes=[], reviews=reviews, **place)
    return build_profile(Subject(keyword="喫茶こもれび"), [page]).topics


def test_a_profiles_topics_are_what_recurs_but_for_its_name():
    [topic] = topics(TEXTS)
    assert set(topic.words) == {"プリン", "カラメル"}
    assert topic.sentence in {text.partition("。")[0] + "。" for text in TEXTS}


def test_no_reviews_no_topics():
    assert topics([]) == topics(["！"]) == ()
