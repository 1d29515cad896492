"""The four kinds of test, and the scales on which listeners answer."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scale:
    name: str
    question: str
    low: int
    high: int
    labels: tuple[str, ...]  # from low to high: one a step, or one a band

    def holds(self, value: object) -> bool:
        return type(value) is int and self.low <= value <= self.high


SCALES = {
    "ABX": Scale("Right answers", "Is X the same as A, or as B?", 0, 1, ("X is A", "X is B")),
    "CCR": Scale(
        "Preference",
        "How is the second against the first?",
        -3,
        3,
        (
            "Much worse",
            "Worse",
            "Slightly worse",
            "About the same",
            "Slightly better",
            "Better",
            "Much better",
        ),
    ),
    "MUSHRA": Scale(
        "Quality", "Rate each against the reference", 0, 100, ("Bad", "Poor", "Fair", "Good", "Excellent")
    ),
    "SIG": Scale(
        "Speech signal",
        "Attend only to the speech. How does it sound?",
        1,
        5,
        ("Very distorted", "Fairly distorted", "Somewhat distorted", "Slightly distorted", "Not distorted"),
    ),
    "BAK": Scale(
        "Background",
        "Attend only to the background. How does it sound?",
        1,
        5,
        (
            "Very intrusive",
            "Somewhat intrusive",
            "Noticeable but not intrusive",
            "Slightly noticeable",
            "Not noticeable",
        ),
    ),
    "OVRL": Scale(
        "Overall quality",
        "Overall, how is it for everyday conversation?",
        1,
        5,
        ("Bad", "Poor", "Fair", "Good", "Excellent"),
    ),
}


@dataclass(frozen=True)
class Kind:
    name: str
    purpose: str
    instructions: str
    scales: tuple[str, ...]
    hearings: float  # how often a listener is expected to play each stimulus of a trial


ABX, PREFERENCE, MUSHRA, P835 = "abx", "preference", "mushra", "p835"
KINDS = {
    ABX: Kind(
        "ABX",
        "Can a difference be heard at all?",
        "A and B are two versions of one recording, and X is a copy of one of them. Switch between the three "
        "as often as you like, then say which one X is. If you cannot tell, guess. A, B and X are drawn anew "
        "for every trial.",
        ("ABX",),
        1.0,
    ),
    PREFERENCE: Kind(
        "Preference",
        "Which of two is better, and by how much?",
        "You will hear two versions of one recording. Switch between them as often as you like, then rate "
        "the quality of the second against the first.",
        ("CCR",),
        1.5,
    ),
    MUSHRA: Kind(
        "MUSHRA",
        "How close is each to the clean reference?",
        "Rate the quality of each numbered version against the reference, counting every difference that you "
        "hear. One of them is the reference itself, so give at least one of them 100. Only the slider of the "
        "version that you chose last can move.",
        ("MUSHRA",),
        2.0,
    ),
    P835: Kind(
        "P.835",
        "How good are speech and background?",
        "You will hear each sample three times, and rate one thing each time: the speech alone, the "
        "background alone, and last the whole. Read the question first, since its order changes halfway, "
        "and listen to the end.",
        ("SIG", "BAK", "OVRL"),
        1.0,
    ),
}
