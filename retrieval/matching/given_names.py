"""When two given names, in lower-case ASCII, can be one person's."""

import re

# Familiar forms that are not simply the start of the name. Each group is one name.
FAMILIAR = """alexander aleksandr alexandre sasha, andrew andy drew, anne ann, anthony tony, benjamin ben,
    charles charlie chuck, daniel dan danny, david dave, dimitrios dimitris, dmitry dmitri dmitriy dima,
    edward ed ted eddie, elizabeth liz beth betsy, eugene gene evgeny evgenii, frederick fred,
    georgios george yorgos, henry harry, ioannis yannis giannis, jacob jake, james jim jimmy jamie,
    jennifer jen jenny, john jack johnny, joseph joe, katherine kathryn catherine kate kathy katie, kenneth ken,
    konstantinos kostas, lawrence larry, leonard len, margaret maggie peggy meg, michael mike mikhail misha,
    mohammad mohammed mohamed muhammad md, nathan nathaniel nate, nicholas nicolas nick, nikolaos nikos, peter pete,
    rebecca becky, richard dick rick, robert bob bobby, stephen steven steve, susan sue, thomas tom tommy,
    vladimir vlad volodymyr, william bill billy, yuri yury yurii iurii yu, zachary zach zack"""
FAMILIAR_GROUPS = {name: n for n, group in enumerate(FAMILIAR.split(",")) for name in group.split()}
NICKNAMES = ("bill", "billy", "bob", "bobby", "dick", "ted", "tony", "liz", "beth", "peggy", "sasha", "gene")
# A Chinese syllable is a whole name, and not the start of a longer one: Yan is not Yang or Yanlin.
SYLLABLE = re.compile(
    r"(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])(?:[iu]?(?:a[io]?|e|o)|[iu]|ei|ou|iu|ui|(?:[iu]?a|[eiu])ng?|i?ong)"
)
FEMININE_ENDINGS = ("ine", "ina", "le", "la", "ne", "na", "ette", "etta", "ia")
LONG_INITIALS = ("ch", "kh", "ph", "sh", "th", "ts", "ya", "zh")


def same_given_name(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if long.startswith(short) and _may_be_short_for(short, long):
        return True
    if len(short) == 1:  # Bill is W. in print
        group = FAMILIAR_GROUPS.get(long)
        return long in NICKNAMES and any(name[0] == short for name, n in FAMILIAR_GROUPS.items() if n == group)
    return _sound(one) == _sound(other) or FAMILIAR_GROUPS.get(one, -1) == FAMILIAR_GROUPS.get(other)


def _may_be_short_for(short: str, long: str) -> bool:
    """Jeff may be Jeffrey. Paul is not Paula or Pauline."""
    if len(short) <= 2:
        return len(short) == 1 or short in LONG_INITIALS
    rest = long.removeprefix(short)
    return len(rest) > 1 and rest not in FEMININE_ENDINGS and not SYLLABLE.fullmatch(short)


def plain_spelling(word: str) -> str:
    """Müller, Mueller and Muller are one name. Xu and Xue are two."""
    if len(word) <= 4:
        return "lu" if word in ("lv", "lyu") else word  # Lü
    return re.sub(r"(?<=sk)(?:i[ijy]?|yi)$", "y", re.sub(r"(?<=[aou])e|(?<=a)a|(?<=d)j", "", word))


def _sound(word: str) -> str:
    """Evens out the ways of romanising one given name: Sergei and Sergey, Aleksei and Alexey."""
    word = plain_spelling(word).replace("ks", "x").replace("ph", "f").replace("ck", "k").removesuffix("h") or word
    return re.sub(r"(.)\1", r"\1", word[0] + re.sub("[yj]", "i", word[1:]))
