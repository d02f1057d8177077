"""What course sites and offices call the columns of a class list, in several languages."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache


class Holds(Enum):
    """The columns that may serve as ids come first, and the surest of them first."""

    STUDENT_NUMBER = auto()
    LOCAL_NUMBER = auto()  # the same, in another language or an office's own words
    ID = auto()
    LOGIN = auto()
    STUDENT = auto()  # a number or a name
    NAME = auto()
    EMAIL = auto()
    LOCAL_NAME = auto()
    FIRST_NAME = auto()
    LAST_NAME = auto()
    OTHER_ID = auto()
    GROUP = auto()
    NO_ID = auto()  # however much its values look like ids
    UNKNOWN = auto()


_WORDS = {
    Holds.STUDENT_NUMBER: "(student|candidate|matric(ulation)?)(id|no|number)|idnumber",
    Holds.LOCAL_NUMBER: (
        "sis(user)?id|orgdefinedid|studentid(no|number)|student(nr|num|code)|idno"
        "|(registration|reg|roll|enroll?ment|exam|university|campus)(id|no|number)"
        "|idnummer|matr(ikel)?(nummer|nr)|matrikel|mtknr|student(en)?nummer"
        "|(numero|no?)d?(identification|etudiant)|matricule|codeetudiant"
        "|numero(de)?(id|identificacion|identificacao|matricula)|matricula|matricola"
        "|codiceidentificativo|(numer|nr)(id|identyfikacyjny|albumu|indeksu)"
        "|индивидуальныиномер|学号|学籍番号|학번"
    ),
    Holds.ID: "id",
    Holds.LOGIN: (
        "user(name|id)|(sis)?login(id)?|netid|anmeldename|benutzername|nomdutilisateur"
        "|nombredeusuario|nomeutente|nazwauzytkownika|gebruikersnaam|логин"
    ),
    Holds.STUDENT: "student|candidate",
    Holds.NAME: "(student|full)?name",
    Holds.EMAIL: (
        "(student)?e?mail(address?|adresse|adres)?|(adresse(de)?)?courriel|adresse?e?mail"
        "|(direccion(de)?)?correo(electronico)?|(indirizzo|enderecode)email"
        "|адресэлектроннойпочты|メールアドレス|电子邮件地址"
    ),
    Holds.LOCAL_NAME: (
        "vollstandigername|nom(complet)?|nombrecompleto|nomecompleto|imie?i?nazwisko"
        "|nazwiskoiimie|pelnanazwa|volledigenaam|naam|полноеимя|фио|姓名|氏名"
    ),
    Holds.FIRST_NAME: "(first|given|fore)name|vorname|prenom|nombre|nome|imie|voornaam|имя",
    Holds.LAST_NAME: (
        "(last|family|sur)name|nachname|familienname|nomdefamille|apellido|cognome|sobrenome"
        "|apelido|nazwisko|achternaam|фамилия"
    ),
    Holds.OTHER_ID: "integrationid|identifi(er|ant|cador|cativo|catie)|identyfikator|идентификатор",
    Holds.GROUP: "(lab|tutorial)?group|section|gruppen?|groupe|grupo|grupp[oi]|grup[ay]|groep(en)?",
}
_NO_ID = (
    r".*(phone|telefon|mobile|birth|geburt|postcode|zipcode|score|points|punkte|grade).*"
    r"|tel|dob|plz|zip|year|jahr|room|raum|seat|total|mark|date|datum|status|lastdownloaded.*"
)
_PARTICIPANT = (
    r"participant\w{0,2}|teilnehme\w+|partecipante|uczestnik|deelnemer|deltag[ae]re?|deltaker"
    r"|osallistuja|ucastnik|resztvevo|katılımcı|участник|учасник|参加者|参与者"
)


def _bare(text: str) -> str:
    """Its letters and digits, in lower case and with no accents."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ł", "l"))
    return "".join(filter(str.isalnum, letters))


def _pattern(words: str) -> re.Pattern[str]:
    plain = (c for c in unicodedata.normalize("NFKD", words) if not unicodedata.combining(c))
    return re.compile(f"({''.join(plain)})s?")


_PATTERNS = {holds: _pattern(words) for holds, words in (_WORDS | {Holds.NO_ID: _NO_ID}).items()}


@lru_cache(4096)
def holds(heading: str) -> Holds:
    bare = _bare(heading[:60])
    return next((x for x, words in _PATTERNS.items() if words.fullmatch(bare)), Holds.UNKNOWN)


def is_about_students(heading: str) -> bool:
    return holds(heading).value < Holds.NO_ID.value


def means_participant(word: str) -> bool:
    """As before the number in Moodle's "Participant 88001"."""
    return bool(_pattern(_PARTICIPANT).fullmatch(_bare(word)))
