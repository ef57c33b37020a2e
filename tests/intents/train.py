"""`make intents`: learns the classifier's weights, and prints how it does on examples that it was not shown."""

import hashlib
import json
import re
import tomllib
from collections import Counter

from escola_tui.intents import distress, model, wording
from tests.support.command import ROOT

EXAMPLES = ROOT / "tests" / "data" / "messages"
SCALE = 10
"""Weights are kept as whole tenths."""


def labelled():
    """Each example's text, with its intent."""
    found = []
    for file in sorted(EXAMPLES.glob("*.toml")):
        for intent, texts in tomllib.loads(file.read_text(encoding="utf-8")).items():
            found += [(text, intent) for text in re.split(r" \| |\n", texts.strip()) if text.strip()]
    for line in (EXAMPLES / "learnt.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        found.append((row["text"], row["intent"].replace("not_distress", "other")))
    return found


def examples():
    """Each example as the model sees it, with its intent."""
    return [(model.features(distress.without_harmless(wording.plain(text))), intent) for text, intent in labelled()]


def digest(seen):
    """It changes with the examples, and with the way in which they are read."""
    return hashlib.sha256(repr([(sorted(features), intent) for features, intent in seen]).encode()).hexdigest()[:16]


def main():
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    seen = examples()
    vectorizer, intents = DictVectorizer(), [intent for _, intent in seen]
    matrix = vectorizer.fit_transform([features for features, _ in seen])
    learner = LogisticRegression(C=20, max_iter=200, tol=1e-3, class_weight="balanced")
    guessed = cross_val_predict(learner, matrix, intents, cv=StratifiedKFold(5, shuffle=True, random_state=0))
    missed = Counter((intent, str(guess)) for intent, guess in zip(intents, guessed, strict=True) if intent != guess)
    print(
        f"Cross-validation: {1 - missed.total() / len(seen):.1%} of {len(seen)} right. Commonest:",
        missed.most_common(6),
    )

    learner.fit(matrix, intents)
    weights = {
        name: [round(weight * SCALE) for weight in column]
        for name, column in zip(vectorizer.feature_names_, learner.coef_.T, strict=True)
        if max(abs(column)) >= 0.25
    }
    head = {"examples": digest(seen), "intents": list(learner.classes_), "scale": SCALE}
    learnt = head | {"bias": [round(bias, 2) for bias in learner.intercept_], "weights": weights}
    model.WEIGHTS.write_text(json.dumps(learnt, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
