"""The application, and the web server that runs it."""

from __future__ import annotations

import socket

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from pipeline.api import AuditorError, MappingError, PolicyError
from pipeline.chat import ConversationError, ModelError
from pipeline.server import desk, gateway, red_routes
from pipeline.server.guard import Guard
from pipeline.server.refusals import Refusal, as_response
from pipeline.server.service import Service

_LAST_REQUESTS_SECONDS = 3
_REFUSED = (HTTPException, AuditorError, ConversationError, MappingError, ModelError, PolicyError)


def create_app(service: Service) -> FastAPI:
    app = FastAPI(
        # Its documentation pages load scripts from outside, and its telemetry records the messages of errors.
        openapi_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        redirect_slashes=False,
        exception_handlers=dict.fromkeys(_REFUSED, _refuse),
    )
    app.state.service = service
    app.add_middleware(Guard)
    for routes in (gateway, desk, red_routes):
        app.include_router(routes.router)
    app.mount("/static", StaticFiles(packages=[("pipeline.server", "static")]))
    return app


def run(service: Service, listener: socket.socket) -> None:
    """Until a signal, which is then raised again. The web server logs nothing: an address can hold a value."""
    config = uvicorn.Config(
        create_app(service),
        log_config=None,
        log_level="critical",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=_LAST_REQUESTS_SECONDS,
    )
    uvicorn.Server(config).run([listener])


async def _refuse(request: Request, error: Exception) -> Response:
    """The messages of our own errors hold no value."""
    match error:
        case HTTPException():
            known = "the API is POST /mask, POST /unmask, POST /v1/chat and GET /health/live"
            refusal = Refusal(error.status_code, "no_route", f"no such route or method; {known}")
        case AuditorError():
            refusal = Refusal(503, "auditor_unavailable", str(error))
        case MappingError():
            refusal = Refusal(422, "bad_mapping", str(error))
        case ModelError(status=429):
            refusal = Refusal(429, "rate_limited", str(error))
        case ModelError():
            refusal = Refusal(502, "model_failed", str(error))
        case _:
            refusal = Refusal(422, "invalid", str(error))
    response = as_response(request, refusal)
    if isinstance(error, ModelError) and error.retry_after:
        response.headers["Retry-After"] = str(error.retry_after)
    return response
