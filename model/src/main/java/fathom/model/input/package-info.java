/** The text from which any process can build a job's model. It depends on nothing. */
package fathom.model.input;
