"""Words that give away what a column or a row is for."""

import re


def key(name: str) -> str:
    """SalePrice, sale_price and "Sale price (€)" are all "sale price"."""
    name = re.sub(r"[(\[].*", "", name)
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split(","))


CLASS_NAMES = _words("label,labels,class,classes,class label,klasse,classe,clase,digit")
OUTPUT_NAMES = _words("target,targets,output,outcome,desired,response,y")
# These are as often an input, so they count only when nothing else does.
KIND_NAMES = _words("species,variety,diagnosis,survived,kind,category,letter,sorte")
QUANTITY_NAMES = _words(
    "price,cost,count,counts,number,num,n,amount,age,rings,total,sales,salary,income,value,"
    "weight,height,mpg,medv,charges,score,days,years,hours,goals,visits,temperature"
)
# In first place these name the class more often than not; elsewhere they say little.
FIRST_NAMES = _words("type,typ,tipo,group,gruppe,cultivar")
TARGET_NAMES = CLASS_NAMES | OUTPUT_NAMES | KIND_NAMES

_LONG_PERIODS = ("year,yr,jahr", "quarter,quartal", "month,monat", "week,woche")
_PERIODS = (*_LONG_PERIODS, "date,day,datum,tag", "hour,hr,stunde", "minute")
# The parts of a date, each with its rank from the most significant.
CALENDAR = {name: rank for rank, names in enumerate(_PERIODS) for name in names.split(",")}
TIME_NAMES = _words("time,t,timestamp,datetime,period,step,zeit")

NUMBERED_TARGET = re.compile(r"(y|t|d|target|output|out|label|class) ?\d+")
NUMBERED_INPUT = re.compile(r"(x|in|input|feature) ?\d+")
ID = re.compile(r"(.* )?(id|uuid)|id (number|no)|#|unnamed 0|row ?names?")
SERIAL = re.compile(
    r"index|idx|(serial |sample |row |s |sl )?(no|nr|number|code number)|row|obs|sample|case"
    r"|subject|patient|name"
)
NOTE = re.compile(r"(remark|note|comment|description)s?|bemerkung(en)?|kommentar")
PIXEL = re.compile(r"(pixel|pix|px|p)?[ _]?\d+([ _x]\d+)?", re.IGNORECASE)
TOTAL = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|mean|average|avg|mittelwert|median|std|stdev):?",
    re.IGNORECASE,
)
UNIT = re.compile(
    r"\(.*\)|\[.*\]|[-–—%$€£]|°[CF]?|[kcmµμn]?(m|g|s|l|Hz|Pa)[²³23]?(/\w{1,3})?|units?|years?|min"
)

# Of two classes, these are the one that is 1.
POSITIVE = _words("yes,y,true,t,positive,pos,+,ja,oui,on,pass,high,present,good,wahr")
NEGATIVE = _words("no,n,false,f,negative,neg,-,−,nein,non,off,fail,low,absent,bad,falsch")


def is_quantity(key: str) -> bool:
    return bool(QUANTITY_NAMES & set(key.split()))
