/**
 * What the search sees of a spec: a {@link fathom.model.Model}. This package depends on nothing, so
 * the search can be tested on toy models. Its subpackages turn TLA+ text into such a model.
 */
package fathom.model;
