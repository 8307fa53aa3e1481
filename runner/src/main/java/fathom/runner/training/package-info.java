/**
 * The run from which the launcher makes the class archive of a cluster's processes. It may depend
 * on all of {@code fathom.runner}.
 */
package fathom.runner.training;
