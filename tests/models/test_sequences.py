import random
from itertools import combinations

from saguru.models.sequences import closed_patterns, is_subsequence


def test_closed_patterns_agree_with_the_definition():
    generator = random.Random(0)
    for _ in range(50):
        sequences = [generator.choices("abc", k=generator.randint(0, 5)) for _ in range(5)]
        least = generator.randint(1, 3)
        every = {part for one in sequences for size in range(len(one) + 1) for part in combinations(one, size)}
        support = {part: {n for n, one in enumerate(sequences) if is_subsequence(part, one)} for part in every}
        assert closed_patterns(sequences, least) == {
            part: support[part]
            for part in every
            if len(support[part]) >= least
            and not any(
                part != other and is_subsequence(part, other) for other in every if support[other] == support[part]
            )
        }
