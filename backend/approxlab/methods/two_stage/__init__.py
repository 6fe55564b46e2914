"""The method `two-stage`: exponentials match the target, and σ matches exp. The proof is in construction.py."""

from approxlab.measure.errors import survey
from approxlab.measure.measuring import score
from approxlab.methods.method import Fit, Method, NoOptions, Task
from approxlab.methods.two_stage import words
from approxlab.methods.two_stage.construction import Stages, construct
from approxlab.methods.two_stage.details import StageOne, StageTwo, TwoStageDetails
from approxlab.methods.two_stage.pictures import ILLUSTRATIONS
from approxlab.methods.two_stage.stand_ins import exp_on
from approxlab.methods.words import only_functions


def build(task: Task[NoOptions]) -> Fit[TwoStageDetails, Stages]:
    target, epsilon = task.function, task.epsilon or 0.0
    network, stages = construct(target, task.activation, epsilon, task.width)
    if (reached := score(target, network).errors.sup) > epsilon:
        raise words.substitution_failed(reached)
    h = stages.h
    stand_in_error = survey(exp_on(float(h.ranges[h.steepest])), stages.stand_ins[h.steepest]).errors.sup
    details = TwoStageDetails(
        exp_terms=len(h.a),
        exp_weight_norm=h.weight_norm,
        stage_one=StageOne(share=epsilon / 2, error=h.error),
        stage_two=StageTwo(share=epsilon / 2, tolerance=stages.delta, error=stand_in_error),
    )
    return Fit(
        network=network,
        explanation=words.explanation(
            details, max(each.width for each in stages.stand_ins), network.width, epsilon, h.is_certain
        ),
        guarantee=words.guarantee(epsilon) if h.is_certain else None,
        notices=() if h.is_certain else (words.NO_GUARANTEE,),
        details=details,
        workings=stages,
    )


METHOD = Method(
    name="two-stage",
    title="Two stages",
    summary="The general proof: exponentials match the target, and the activation matches exp.",
    build=build,
    options=NoOptions,
    details=TwoStageDetails,
    illustrations=ILLUSTRATIONS,
    most_width=lambda *_: 20_000,
    sizes=("epsilon",),
    activation_objection=words.activation_objection,
    target_objection=only_functions("two-stage", 2),
    curve_sizes=(0.5, 0.2, 0.1, 0.05, 0.02),
    uses_stone_weierstrass=True,
)
