/**
 * {@code conch run}. A probe around each task counts its tuples; {@link dev.conch.cli.run.Ending}
 * decides from the counts when the run is over, and the ledger whether its result can be trusted.
 */
@NullMarked
package dev.conch.cli.run;

import org.jspecify.annotations.NullMarked;
