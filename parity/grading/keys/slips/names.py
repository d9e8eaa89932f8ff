"""Slips in which function, part, column, class or variable is named."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from parity.grading.keys.key import Key
from parity.grading.keys.places import is_assigned
from parity.grading.keys.slips.rows import is_complemented, other_rows
from parity.grading.keys.slips.slip import Rank, Slip, helper, slip
from parity.replay.syntax import Syntax

# Each name in a group is easily taken for the others.
_ALIKE = """
    mean sum median | sd var | std var sem | min max | which.min which.max | argmin argmax
    idxmin idxmax | AIC BIC | aic bic | rowSums colSums
    rowMeans colMeans | lda qda | ns bs | cr bs | fitted resid | fitted residuals | cov cor
    fittedvalues resid | cov corr | floor ceiling round | floor ceil | rstandard rstudent resid
    adj.r.squared r.squared | rsquared_adj rsquared | tot.withinss betweenss totss withinss
    deviance null.deviance | rotation x | explained_variance_ratio_ explained_variance_
    params bse tvalues pvalues | statistic p.value parameter | statistic pvalue | order rank
    mean_squared_error mean_absolute_error r2_score | precision_score recall_score accuracy_score
    LinearDiscriminantAnalysis QuadraticDiscriminantAnalysis | predict predict_proba
    lambda.min lambda.1se | hatvalues cooks.distance | plogis exp | coef_ intercept_
    t.test wilcox.test | chisq.test fisher.test | ttest_ind ttest_rel mannwhitneyu | head tail
    pearsonr spearmanr kendalltau | confint confint.default | observed expected | sd IQR mad
    pnorm dnorm qnorm | pbinom dbinom | ppois dpois | cdf sf pmf pdf | acf pacf | cumsum identity
    oneway.test kruskal.test | f_oneway kruskal | mse_resid ssr | df df.residual
    pt dt | qt qnorm | pchisq dchisq | pexp dexp | pmin pmax | cumsum cumprod | size count nunique
    rowMeans rowSums | colMeans colSums | ppf isf | llf llnull | deviance null_deviance pearson_chi2
    fvalue f_pvalue | ess ssr centered_tss | wilcoxon ttest_rel | levene bartlett fligner
    bartlett.test fligner.test | shapiro normaltest jarque_bera | mcnemar.test chisq.test
    prop.test binom.test | resid_pearson resid_deviance resid_response | f1_score accuracy_score
    resid_studentized_internal resid_studentized_external | roc_auc_score average_precision_score
    StandardScaler MinMaxScaler | Ridge Lasso | chi2_contingency fisher_exact | log log1p
    cohen_kappa_score accuracy_score | sum length | sum count | sum max | chisq pvalue
"""
_TEXTS_ALIKE = """
    Estimate,Std. Error,t value,Pr(>|t|) | Estimate,Std. Error,z value,Pr(>|z|) | fit,lwr,upr
    mean_ci_lower,obs_ci_lower | mean_ci_upper,obs_ci_upper | adj.r.squared,r.squared
    coef,exp(coef),se(coef) | Sum Sq,Mean Sq,F value,F,Pr(>F) | sum_sq,mean_sq,F,PR(>F)
    Deviance,Pr(>Chi)
    Proportion of Variance,Cumulative Proportion,Standard deviation | mean,median,sum
"""
_INTERCEPTS = {"r": ["(Intercept)"], "python": ["Intercept", "const"]}
_MOST_OTHERS = 12
_STANDARDISING = {"scale", "StandardScaler", "zscore", "std", "sd"}


def name_slips(key: Key) -> Iterator[Slip]:
    for node, parent in key.script.nodes().items():
        if is_assigned(key, node):  # writing over another column would only spoil that one
            continue
        if node.kind == "name":
            yield from _of_name(key, node, parent)
        elif node.kind == "string" and "~" not in node.text:
            yield from _of_text(key, node)
        elif (
            node.kind == "operator"
            and node.text in ("==", "!=")
            and node.children[-1].kind == "string"
        ):
            yield from _of_equality(key, node)


def _others(name: str, groups: Iterable[Sequence[str]]) -> list[str]:
    found = (other for group in groups if name in group for other in group if other != name)
    return [it for it in dict.fromkeys(found) if not re.search(r'["\\\n]', it)][:_MOST_OTHERS]


def other_columns(key: Key, name: str) -> list[str]:
    return _others(name, (table.columns for table in key.variables.values()))


def other_bases(key: Key, node: Syntax) -> Iterator[Slip]:
    """Another base for the response may do the same as one for a predictor, so none is named."""
    if found := re.fullmatch(r"(.*\blog)(10|2|)", node.text):
        for base in (base for base in ("", "10", "2") if base != found[2]):
            how = "with a logarithm in another base than is asked for"
            yield slip(key, node, found[1] + base, "other_quantity", how)


def _of_text(key: Key, node: Syntax) -> Iterator[Slip]:
    yield from _other_entries(key, node)
    levels = (texts for table in key.variables.values() for texts in table.levels.values())
    for other in _others(node.text, levels):
        how = f'with the class or group "{other}" where another is meant'
        yield slip(key, node, f'"{other}"', "other_class", how)
    for other in (columns := other_columns(key, node.text)):
        yield _other_column(key, node, other, f'"{other}"')
    for other in _INTERCEPTS[key.script.language] if columns else ():
        how = "with the intercept, where another coefficient is meant"
        yield slip(key, node, f'"{other}"', "other_entry", how, Rank.ANY)


def _of_equality(key: Key, node: Syntax) -> Iterator[Slip]:
    """Of three classes or more, one is counted on the wrong side."""
    text, code = node.children[1], key.script.code
    levels = (texts for table in key.variables.values() for texts in table.levels.values())
    for other in _others(text.text, (texts for texts in levels if len(texts) > 2)):
        column = node.children[0].source(code)
        joined = "|" if node.text == "==" else "&"
        both = f'(({node.source(code)}) {joined} ({column} {node.text} "{other}"))'
        how = f'if "{other}" is counted together with another class'
        yield slip(key, node, both, "classes_merged", how)


def _other_entries(key: Key, node: Syntax) -> Iterator[Slip]:
    groups = [group.strip().split(",") for group in re.split(r" \| |\n", _TEXTS_ALIKE)]
    for other in _others(node.text, groups):
        yield slip(key, node, f'"{other}"', "other_entry", f'with "{other}" where another is meant')


def _other_column(key: Key, node: Syntax, column: str, text: str) -> Slip:
    how = f"with the column {column} where another is meant"
    return slip(key, node, text, "other_column", how, Rank.ANY)


def _of_name(key: Key, node: Syntax, parent: Syntax) -> Iterator[Slip]:
    is_part = parent.text in ("$", ".", "::") and parent.children[-1] is node
    is_called = parent.kind == "call" and parent.children[0] is node
    if is_part and parent.text == "$":
        yield from _other_entries(key, node)
    if is_part or is_called or node.text not in key.variables:  # as in tapply(x, g, mean)
        yield from other_bases(key, node)
        for other in _others(node.text, map(str.split, re.split(r"\||\n", _ALIKE))):
            how = f"with {other}{'()' * is_called}, which is not the quantity or method asked for"
            is_imported = is_called and key.script.language == "python"
            text = helper(key, "beside", node.text, f'"{other}"') if is_imported else other
            yield slip(key, node, text, "other_quantity", how)
    if not is_called and (is_part or node.text not in key.variables):
        for other in filter(str.isidentifier, other_columns(key, node.text)):
            yield _other_column(key, node, other, other)
    elif not (is_called or node.text in key.pickers):
        yield from _other_variables(key, node)


def _other_variables(key: Key, node: Syntax) -> Iterator[Slip]:
    """Another model for a model, or the data as they were before they were standardised."""
    script, own = key.script, key.variables[node.text]
    at = script.step_at(node.start)
    if node.text in script.steps[at].sets or (own.is_table and is_complemented(key, node)):
        return
    earlier = dict.fromkeys(name for step in script.steps[:at] for name in sorted(step.sets))
    alike = [
        name
        for name in reversed(earlier)
        if name != node.text and name not in key.pickers and (other := key.variables.get(name))
        if own.kind == other.kind or (own.is_table and other.is_table)
    ]
    alike.sort(key=lambda name: -SequenceMatcher(None, name, node.text).ratio())
    for name in alike[:_MOST_OTHERS]:
        if cause := other_rows(key, node.text, name):
            yield slip(key, node, name, cause)
        elif (own.rows > 1) != (key.variables[name].rows > 1):
            continue
        elif own.is_table and _is_standardised(key, node.text) > _is_standardised(key, name):
            yield slip(key, node, name, "not_standardised")
        else:
            what = f"your {name}" if name in key.names else _in_words(key, node.text, name)
            how = f"if a step wrongly uses {what}"
            yield slip(key, node, name, "other_variable", how, Rank.ANY)


def _in_words(key: Key, own: str, other: str) -> str:
    """The key's own names are not shown."""
    script = key.script
    made = {at for at in script.needed_for([other]) if other in script.steps[at].sets}
    if made <= set(script.needed_for([own])) and key.variables[own].holds_numbers:
        return "the values from before they were selected or transformed"
    if key.variables[own].rows < key.variables[other].rows:
        return "more rows than are meant"
    return "another group, model or variable"


def _is_standardised(key: Key, name: str) -> bool:
    return bool(key.script.calls(key.script.needed_for([name])) & _STANDARDISING)
