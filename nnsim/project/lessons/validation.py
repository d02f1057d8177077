"""Whether a task is well formed, and if not, why."""

from math import isfinite

from nnsim.core.data.split import PARTS
from nnsim.core.errors import refusal, require_choice, require_range
from nnsim.core.limits import MAX_SEQUENCE
from nnsim.language import tr

from .checks import CHECKS, OUTCOMES, keys_of
from .lesson import MAX_CHECKS, MAX_LINE, MAX_POINTS, MAX_TEXT, Check, Task
from .quantities import MOST_STEPS, quantity

MOST_PREDICTED = 20


def validate(task: Task, start: object, has_answers: bool = True) -> None:
    require_range(tr("The points"), task.points, 0, MAX_POINTS)
    require_range(tr("The number of checks"), len(task.checks), 1, MAX_CHECKS)
    require_range(tr("The number of hints"), len(task.hints), 0, MAX_CHECKS)
    for text in (task.text, task.explanation, *task.hints):
        require_range(tr("A text's length"), len(text), 0, MAX_TEXT)
    kinds = [name for name, kind in CHECKS.items() if type(start) in kind.documents]
    for check in task.checks:
        require_choice(tr("The check"), check.check, kinds)
        _validate(check, start, has_answers)
    if sum(CHECKS[check.check].test is None for check in task.checks) > 1:
        raise refusal("A task can ask for one answer only. Make a task for each.")
    if task.predicts and len(task.checks) > 1:
        raise refusal("A task that predicts steps can have no other check.")


def _validate(check: Check, start: object, has_answers: bool) -> None:
    kind, keys, usual = CHECKS[check.check], keys_of(check, start), Check(check.check)
    for key in Check.__struct_fields__:
        if key not in keys and getattr(check, key) != getattr(usual, key):
            raise refusal(
                'This {check} check does not use "{key}". Remove it.', check=check.check, key=key
            )
    if "of" in keys and check.check != "number":
        quantity(start, check.of)
    secret = check.check in ("number", "choice") and not has_answers
    if "value" in keys and check.value is None and not secret:
        raise refusal('This {check} check needs a "value".', check=check.check)
    if not all(map(isfinite, (check.value or 0, check.tolerance or 0, *check.input))):
        raise refusal("A check's numbers must be finite.")
    require_range(tr("The tolerance"), check.tolerance or 0, 0, 10**12)
    require_range(tr("The number of steps before it"), check.after, 0, MOST_STEPS)
    require_range(tr("The input's length"), len(check.input), 0, MAX_SEQUENCE)
    require_choice(tr("The part of the data"), check.part, PARTS)
    require_choice(tr("The outcome"), check.outcome, OUTCOMES)
    if check.check == "shape":
        require_range(tr("The number of sizes"), len(check.sizes), 2, 33)
    if check.check == "choice":
        require_range(tr("The number of options"), len(check.options), 2, MAX_CHECKS)
        require_range(tr("An option's length"), max(map(len, check.options)), 0, MAX_LINE)
    if check.value is None:
        return
    if "accuracy" in (kind.of, check.of):
        require_range(tr("An accuracy"), check.value, 0, 1)
    counts = {
        "choice": (tr("The right option"), len(check.options)),
        "predict": ("k", MOST_PREDICTED),
    }
    if check.check in counts:
        what, most = counts[check.check]
        if check.value not in range(1, most + 1):
            raise refusal("{what} must be a whole number from 1 to {most}.", what=what, most=most)
