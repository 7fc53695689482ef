package io.bloomery.cli.input;

import io.bloomery.cli.text.ToolException;

/** The file needs other flags. The rows before this point may be misread too, so keep none. */
public final class Refusal extends ToolException {
  private static final long serialVersionUID = 1;

  Refusal(String message) {
    super(message);
  }
}
