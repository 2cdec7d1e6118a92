"""Writes docs/rules/ from the built-in rules' docstrings: `python docs/generate_rules.py`."""

from __future__ import annotations

from pathlib import Path

from launchlint.checking.plugins import load_rules

FOLDER = Path(__file__).resolve().parent / "rules"
NOTICE = "<!-- Written by docs/generate_rules.py from the docstrings in rules/. -->"


def pages() -> dict[str, str]:
    """Each file's name and text."""
    installed, problems = load_rules(())
    if problems:
        raise SystemExit(f"{problems[0].path}: {problems[0].message}")
    rules = [rule for rule in installed if rule.check.__module__.startswith("launchlint_rules.")]
    rows = "".join(f"| [`{rule.name}`]({rule.name}.md) | {rule.summary} |\n" for rule in rules)
    index = (
        "# Rules\n\n`launchlint explain RULE` prints the same pages.\n\n"
        f"| Rule | Fires when |\n|---|---|\n{rows}"
    )
    texts = {f"{rule.name}.md": f"# {rule.name}\n\n{rule.page}\n" for rule in rules}
    return {name: f"{NOTICE}\n\n{text}" for name, text in {**texts, "README.md": index}.items()}


def main() -> None:
    wanted = pages()
    FOLDER.mkdir(exist_ok=True)
    for path in FOLDER.glob("*.md"):
        if path.name not in wanted and path.read_text(encoding="utf-8").startswith(NOTICE):
            path.unlink()
    for name, text in wanted.items():
        (FOLDER / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
