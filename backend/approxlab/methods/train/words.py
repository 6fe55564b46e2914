"""What `train` tells the reader."""

from approxlab.methods.method import Task
from approxlab.methods.train.options import Options
from approxlab.present.numbers import about, counted
from approxlab.refusal import Notice, Refusal

NO_GRADIENT = (
    "A step is flat wherever it has a slope, so its gradient is 0 and training cannot move it. Use sigmoid or tanh."
)


def explanation(options: Options, steps: int) -> str:
    name = "Adam" if options.optimizer == "adam" else "plain gradient descent"
    rescaled = "Adam also rescales each weight's step. " * (options.optimizer == "adam")
    return (
        f"From random weights, {counted(steps, 'step')} of {name} on the mean squared error:\n\n"
        r"$$\theta \leftarrow \theta - \eta\,\nabla_\theta \|f-g\|_2^2$$"
        f"\n\n{rescaled}The theorem is only about which networks **exist**. It does not say that training finds one."
    )


def divergence(task: Task[Options], step: int) -> Notice:
    rate = task.options.learning_rate
    return Notice(
        "diverged",
        f"Training diverged after step {step}: the steps overshot, and the loss blew up. This is the last network "
        f"before that. Lower the learning rate from {rate:g} to about {about(min(rate / 10, 0.01), 1)}.",
    )


def dead_relus(task: Task[Options], dead: int) -> Notice:
    revival = {
        "sgd": "Plain gradient descent cannot revive a dead ReLU.",
        "adam": "Adam can revive one only while its momentum lasts.",
    }[task.options.optimizer]
    return Notice(
        "dead_relus",
        f"{dead} of the {counted(task.width, 'ReLU')} {'is' if dead == 1 else 'are'} dead: off on the whole "
        f"domain, with a gradient of 0. {revival} Try a lower learning rate, "
        "an initial scale near 1, a new draw, or leaky-relu.",
    )


def too_many_steps(most: int) -> Refusal:
    message = f"At this width, training takes at most {most:,} steps. Use fewer."
    return Refusal(message, "options", "steps", kind="too_large")


def overflow_at_the_start() -> Refusal:
    return Refusal("The network overflows before training starts. Lower the initial scale.", "options", "initial_scale")
