/**
 * What a search sees of a spec. Start with {@link fathom.model.Model} and {@link
 * fathom.model.Explorer}. It depends on nothing, so a search can be tested on toy models.
 */
package fathom.model;
