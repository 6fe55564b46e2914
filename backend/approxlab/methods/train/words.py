"""What `train` tells the reader."""

from approxlab.methods.method import Task
from approxlab.methods.train.options import Options
from approxlab.model.network import Network
from approxlab.model.size import weights_in
from approxlab.number_text import about, counted
from approxlab.refusal import Notice, Refusal

NO_GRADIENT = (
    "A step is flat wherever it has a slope, so its gradient is 0 and training cannot move it. Use sigmoid or tanh."
)


def explanation(options: Options, steps: int, network: Network) -> str:
    name = "Adam" if options.optimizer == "adam" else "plain gradient descent"
    rescaled = "Adam also rescales each weight's step. " * (options.optimizer == "adam")
    return (
        f"From random weights, {counted(steps, 'step')} of {name} on the mean squared error:\n\n"
        r"$$\theta \leftarrow \theta - \eta\,\nabla_\theta \|f-g\|_2^2$$"
        f"\n\n{rescaled}The theorem is only about which networks **exist**. It does not say that training finds one."
        f"{_layers(network)}"
    )


def _layers(network: Network) -> str:
    if network.is_shallow:
        return ""
    widths = " + ".join(str(len(layer.biases)) for layer in network.layers[:-1])
    in_one_layer = network.width * (network.dimension + 2) + 1
    return (
        f"\n\nIts {len(network.layers) - 1} hidden layers have {widths} nodes, and {weights_in(network):,} weights in "
        f"all. One hidden layer of {network.width} has {in_one_layer:,}."
    )


def divergence(task: Task[Options], step: int) -> Notice:
    rate = task.options.learning_rate
    return Notice(
        "diverged",
        f"Training diverged after step {step}: the steps overshot, and the loss blew up. This is the last network "
        f"before that. Lower the learning rate from {rate:g} to about {about(min(rate / 10, 0.01), 1)}.",
    )


def dead_relus(task: Task[Options], dead: int, whole_layer: bool) -> Notice:
    is_deep = task.options.depth > 1
    where = "at every training point" if is_deep else "on the whole domain"
    constant = " A whole layer is dead, so the network is constant there." * (is_deep and whole_layer)
    revival = {
        "sgd": "Plain gradient descent cannot revive a dead ReLU.",
        "adam": "Adam can revive one only while its momentum lasts.",
    }[task.options.optimizer]
    return Notice(
        "dead_relus",
        f"{dead} of the {counted(task.width, 'ReLU')} {'is' if dead == 1 else 'are'} dead: off {where}, "
        f"with a gradient of 0.{constant} {revival} Try a lower learning rate, "
        "an initial scale near 1, a new draw, or leaky-relu.",
    )


def too_narrow(depth: int) -> Refusal:
    return Refusal(
        f"The width counts the nodes of all layers, so {depth} layers need at least {depth}. "
        "Choose a larger width, or a smaller depth.",
        "options",
        "depth",
    )


def too_many_steps(most: int) -> Refusal:
    message = f"At this size, training takes at most {most:,} steps. Use fewer."
    return Refusal(message, "options", "steps", kind="too_large")


def overflow_at_the_start() -> Refusal:
    return Refusal("The network overflows before training starts. Lower the initial scale.", "options", "initial_scale")
