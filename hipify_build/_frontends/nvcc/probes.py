"""The questions that a build puts to the host compiler by way of nvcc."""

import os

from hipify_build._frontends.boundary import become
from hipify_build._frontends.nvcc.job import Job

_QUESTIONS = ("--version", "-dumpversion", "-dumpfullversion", "-dumpmachine", "-print-")


def pass_on(job: Job) -> None:
    """Does not return if there is one. The host compiler answers without reading the input, which need not exist."""
    questions = [flag for flag in job.request.host_flags if flag.startswith(_QUESTIONS)]
    if questions and job.request.inputs and not job.request.is_dry:
        become([job.host_compiler, *questions], os.environ)
