/** The error that a network was asked to meet. */

/** @import {Norm, Reply} from "../api/types.js" */
/** @import {State} from "../state/settings.js" */
import { isOwnNetwork, methodOf } from "./catalog.js";
import { requestOf } from "./requests.js";

/** The norm in which a method meets an ε. @param {Reply} reply @param {State} asked @returns {Norm} */
export const normOf = (reply, asked) => reply.guarantee?.norm ?? methodOf(asked).norm ?? asked.norm;

/** The ε that the reply's network was asked to meet, or null. @param {State} asked */
export const epsilonAsked = (asked) => (isOwnNetwork(asked) ? null : (requestOf(asked).epsilon ?? null));
