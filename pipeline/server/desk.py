"""The page, and its routes for one text or file. The mapping travels with each request and stays in the tab."""

from __future__ import annotations

import json
from typing import Any

from fastapi import APIRouter, Request, Response

from pipeline.chat import Demo
from pipeline.server.bodies import PRESET_NAMES, Masking, checked
from pipeline.server.forms import Form, Posted
from pipeline.server.guard import MAX_UPLOAD_MB
from pipeline.server.options import with_lists
from pipeline.server.refusals import Refusal
from pipeline.server.rendering import render
from pipeline.server.service import Served, Service, is_audited
from pipeline.settings import Options
from pipeline.vault.mapping import parse_mapping

router = APIRouter()


@router.get("/")
async def page(request: Request, service: Served) -> Response:
    preset, audit = service.options.get("preset"), is_audited(service.options)
    return render(request, "page.html", presets=PRESET_NAMES, preset=preset, audit=audit, upload_mb=MAX_UPLOAD_MB)


@router.post("/page/mask")
def mask(request: Request, form: Posted, service: Served) -> Response:
    source, name = form.file("file") or (form.text("text"), "")
    if not name and not source.strip():
        raise Refusal(422, "empty", "")
    masked = service.mask(source, _mapping(form), _options(form, service), name)
    return render(
        request,
        "masked.html",
        masked=masked,
        name=name,
        mapping=_dump(masked.mapping),
        model=service.model.name,
        demo=isinstance(service.model, Demo),
    )


@router.post("/page/unmask")
def unmask(request: Request, form: Posted, service: Served) -> Response:
    restored = service.unmask(form.text("answer"), _mapping(form))
    return render(request, "restored.html", restored=restored, id="restored-text")


@router.post("/page/chat")
def chat(request: Request, form: Posted, service: Served) -> Response:
    """The question joins the masked text that the page shows, and gets the same labels."""
    message = {"role": "user", "content": f"{form.text('question')}\n\n{form.text('masked')}"}
    reply = service.converse([message], _mapping(form), _options(form, service))
    return render(request, "answered.html", reply=reply, mapping=_dump(reply.mapping))


def _mapping(form: Form) -> Any:
    return parse_mapping(form.text("mapping"))


def _dump(mapping: dict[str, Any]) -> str:
    """Empty while there is nothing to lose by closing the tab."""
    return json.dumps(mapping, ensure_ascii=False) if mapping["labels"] else ""


def _options(form: Form, service: Service) -> Options:
    chosen = checked(Masking, {"preset": form.text("preset") or None, "audit": bool(form.text("audit"))})
    return with_lists(chosen.over(service.options), {key: form.lines(key) for key in ("always_hide", "never_hide")})
