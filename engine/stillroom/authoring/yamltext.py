"""Writes YAML that our reader takes back unchanged."""

from typing import Any

import yaml

from stillroom.policy.yamlfile import scalar


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    style = '"' if not text.isprintable() else "'" if "\\" in text or scalar(text) != text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _text)


def block(value: Any) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)


def inline(value: Any, limit: int | None = None) -> str:
    """On one line, and cut to `limit` characters."""
    text = yaml.dump([value], None, _Dumper, sort_keys=False, allow_unicode=True, width=2**30, default_flow_style=True)
    text = text.strip()[1:-1]
    return text if limit is None or len(text) <= limit else text[: limit - 1] + "…"
