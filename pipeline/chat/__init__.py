"""Guarded chat: mask a conversation, pass the gate, ask a model, restore its answer. See docs/chat.md."""

from pipeline.chat.conversation import ConversationError, Reply, converse
from pipeline.chat.models import Answer, Claude, Demo, Message, Model, ModelError, choose_model

__all__ = [
    "Answer",
    "Claude",
    "ConversationError",
    "Demo",
    "Message",
    "Model",
    "ModelError",
    "Reply",
    "choose_model",
    "converse",
]
