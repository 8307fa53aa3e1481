/**
 * The run from which the launcher makes the class archive of a standing cluster. It may depend on
 * all of {@code fathom.runner}.
 */
package fathom.runner.training;
