"""R, with the packages that a test needs. REFBOOST_RSCRIPT names another Rscript."""

import os
import shutil
import subprocess

from tests.peers import absent


def rscript(*packages):
    program = os.environ.get("REFBOOST_RSCRIPT", "Rscript")
    installed = []
    if shutil.which(program):
        listing = [program, "-e", "cat(.packages(all.available = TRUE))"]
        installed = subprocess.check_output(listing, text=True).split()
    for package in packages:
        if package not in installed:
            absent(package)
    return program
