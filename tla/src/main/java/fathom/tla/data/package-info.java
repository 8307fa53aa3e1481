/**
 * A spec's data: which files and variables it may see, how they travel with a job, and how they
 * become values. It may depend on {@code value} and {@code fathom.model}.
 */
package fathom.tla.data;
