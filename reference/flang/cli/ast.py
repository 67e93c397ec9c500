"""The command `ast`: the linked tree as JSON."""

from flang.check.disk import Disk
from flang.cli.check import user_files
from flang.cli.invocation import Invocation
from flang.cli.output import FINE, write_json
from flang.cli.sources import link_file
from flang.syntax.ast import program_json


def ast_command(invocation: Invocation) -> int:
    linking = link_file(invocation, Disk(), invocation.paths[0])
    write_json(invocation, program_json(user_files(linking.modules)), True)
    return FINE
