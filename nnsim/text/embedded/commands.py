"""The LaTeX commands that a formula may use. All are in LaTeX or amsmath, and only set type."""

import re


def _named(names: str) -> set[str]:
    return {f"\\{name}" for name in names.split()}


_PAIRS = (
    "α alpha β beta γ gamma δ delta ε varepsilon ϵ epsilon ζ zeta η eta θ theta ϑ vartheta ι iota "
    "κ kappa λ lambda μ mu ν nu ξ xi π pi ρ rho ϱ varrho σ sigma ς varsigma τ tau υ upsilon "
    "φ varphi ϕ phi χ chi ψ psi ω omega Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Φ Phi "
    "Ψ Psi Ω Omega · cdot × times ÷ div ± pm ∓ mp ⊙ odot ⊕ oplus ⊗ otimes ∘ circ ∗ ast • bullet "
    "≈ approx ≠ neq ≤ leq ≥ geq ≡ equiv ∝ propto ≪ ll ≫ gg → rightarrow ← leftarrow ⇒ Rightarrow "
    "⇔ Leftrightarrow ↔ leftrightarrow ↦ mapsto ↑ uparrow ↓ downarrow ∈ in ∉ notin ⊂ subset "
    "∪ cup ∩ cap ∧ wedge ∨ vee ¬ neg ∀ forall ∃ exists ∂ partial ∇ nabla ∞ infty ℓ ell ⊤ top "
    "⊥ perp ∑ sum ∏ prod ∫ int … ldots ⋯ cdots ⋮ vdots ⋱ ddots ‖ Vert ⟨ langle ⟩ rangle "
    "⌊ lfloor ⌋ rfloor ⌈ lceil ⌉ rceil"
)
_LETTERS = {c: f"\\{name}" for c, name in re.findall(r"(\S) (\w+)", _PAIRS)}
_SYNONYMS = (
    "ne neq le leq ge geq leqslant leq geqslant geq to rightarrow gets leftarrow dots ldots "
    "land wedge lor vee lnot neg implies Longrightarrow iff Longleftrightarrow intercal top "
    "bm boldsymbol textrm text textnormal text mbox text lVert Vert rVert Vert thinspace , "
    "lbrace { rbrace } | Vert"
)
# Other ways to write the same.
SPELLINGS = _LETTERS | {f"\\{a}": f"\\{b}" for a, b in re.findall(r"(\S+) (\S+)", _SYNONYMS)}
SPELLINGS |= {"−": "-", "′": "'", "’": "'", "%": r"\%", "~": "\\ ", "\\\n": "\\ ", "µ": r"\mu"}
SPELLINGS |= {r"\lt": "<", r"\gt": ">", r"\lvert": "|", r"\rvert": "|", r"\vert": "|"}

RELATIONS = {"=", "<", ">"} | _named(
    "approx neq leq geq equiv propto sim simeq ll gg rightarrow leftarrow Rightarrow Leftarrow "
    "Leftrightarrow leftrightarrow mapsto longrightarrow longleftarrow Longrightarrow "
    "Longleftrightarrow"
)
GAPS = _named("quad qquad")
STYLES = _named("displaystyle textstyle scriptstyle")
LIMITED = _named("sum prod int max min lim sup inf")  # \limits may follow these
FUNCTIONS = _named("exp ln log lg sin cos tan sinh cosh tanh arcsin arccos arctan arg det dim")
DELIMITERS = {*"()[]|./"} | _named("{ } Vert langle rangle lfloor rfloor lceil rceil")
SIZES = {size + side for size in _named("big Big bigg Bigg") for side in ("", "l", "r")}
SYMBOLS = {*_LETTERS.values(), *RELATIONS, *GAPS, *STYLES, *LIMITED, *FUNCTIONS, *DELIMITERS, "\\ "}
SYMBOLS |= _named(
    ", : ; ! % # $ & _ prime mid star subseteq setminus emptyset parallel angle triangle nearrow "
    "searrow cong"
)
WORDS = _named("text textbf textit operatorname")  # their argument is not maths
# With the number of their arguments.
ARGUMENTS = dict.fromkeys(_named("frac dfrac tfrac binom overset underset stackrel"), 2)
ARGUMENTS |= dict.fromkeys(
    _named(
        "sqrt hat widehat bar overline underline tilde widetilde vec dot ddot underbrace overbrace "
        "mathrm mathbf mathit mathsf mathtt mathcal mathbb boldsymbol boxed phantom xrightarrow"
    ),
    1,
)
# With the most columns of each.
ENVIRONMENTS = dict.fromkeys(("aligned", "array", "matrix", "pmatrix", "bmatrix", "vmatrix"), 10)
ENVIRONMENTS["cases"] = 2
