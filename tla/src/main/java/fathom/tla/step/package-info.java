/**
 * What a step is: how it is generated, stored, hashed and checked. {@link
 * fathom.tla.step.StepRules} defines the checks. It depends on the compiled spec, {@code runtime}
 * and {@code state}.
 */
package fathom.tla.step;
