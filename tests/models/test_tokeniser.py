import random

from saguru.models.tokeniser import tokenise


def test_a_token_has_its_dictionary_form():
    assert [(token.lemma, token.pos) for token in tokenise("おいしかった")] == [
        ("美味しい", "形容詞"),
        ("た", "助動詞"),
    ]


def test_tokens_cover_any_text_at_their_offsets():
    chance = random.Random(5)
    pieces = ["東京", "へ行く。", " ", "\n", "\t", "\x00", "\ud800", "abc", "😀", "１２", "　", "a" * 2500, "\\", "%m"]
    for _ in range(100):
        text = "".join(chance.choices(pieces, k=20))
        tokens = tokenise(text)
        assert all(text[token.start : token.end] == token.surface for token in tokens)
        assert "".join(token.surface for token in tokens) == "".join(c for c in text if c not in " \n\t\x00\ud800")


def test_input_that_would_crash_mecab_whole_is_fed_in_pieces():
    assert len(tokenise("ab " * 200_000)) == 200_000
