"""Whether a text is in English, which is all that the models read."""

from retrieval.matching.titles import is_latin

COMMONEST = {
    "English": "the of and to is are was were that with for by this which from we on it has have be at",
    "German": "der die das und ist sind nicht mit von zu den dem ein eine einer für auf wird werden im bei sich",
    "French": "le la les des une est sont dans pour que qui sur avec du au aux ont nous",
    "Spanish and Portuguese": "el los las del una por para con se en os uma não da dos em",
    "Italian": "il di che della delle sono gli",
    "Dutch and Swedish": "het een van voor niet och att är",
    "Polish, Turkish and Indonesian": "jest się nie że na oraz ve bir ile için yang dan untuk dengan",
}
ENGLISH = frozenset(COMMONEST["English"].split())
OTHER = frozenset(" ".join(COMMONEST.values()).split()) - ENGLISH


def is_english(text: str) -> bool:
    """A text that is too short to tell passes for English."""
    words = text.split()
    english, other = (sum(word in common for word in words) for common in (ENGLISH, OTHER))
    return (text.isascii() or is_latin(text[:300])) and other <= max(english, 1)
