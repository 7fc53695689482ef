/**
 * What filters cost and save: compare measures it on a real store, advise forecasts it for other
 * sizes, and size works it out from the formulas. Nothing here changes a store.
 *
 * <p>Start at {@link io.bloomery.cli.measure.Experiment}, which measures what filters save.
 */
@NullMarked
package io.bloomery.cli.measure;

import org.jspecify.annotations.NullMarked;
