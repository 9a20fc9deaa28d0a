"""``upcard completion``."""

import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that makes Tab complete upcard's words.

    Put one of these lines in your shell's start-up file.

    \b
    Examples:
      eval "$(upcard completion bash)"
      eval "$(upcard completion zsh)"
      upcard completion fish | source
    """
    completion = get_completion_class(shell)
    assert completion
    click.echo(completion(context.find_root().command, {}, "upcard", "_UPCARD_COMPLETE").source())
