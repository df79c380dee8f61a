"""Typed values from the ways that people write numbers, dates, money, counts, phone numbers and postal codes.

Every reader gives None where it is unsure or where a text holds two different answers.
"""

from saguru.extractors.values.contacts import find_phones, parse_phone, parse_postal_code
from saguru.extractors.values.dates import ERA, ERA_NAMES, ERAS, MONTH, era_year, find_dates, month_number, parse_date
from saguru.extractors.values.numbers import NUMBER, parse_number, plain
from saguru.extractors.values.typed import Normalized, normalize, parse_count, parse_money

__all__ = [
    "ERA",
    "ERAS",
    "ERA_NAMES",
    "MONTH",
    "NUMBER",
    "Normalized",
    "era_year",
    "find_dates",
    "find_phones",
    "month_number",
    "normalize",
    "parse_count",
    "parse_date",
    "parse_money",
    "parse_number",
    "parse_phone",
    "parse_postal_code",
    "plain",
]
