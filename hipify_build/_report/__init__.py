"""Renderings of an outcome. They return text; only a front door prints it."""
