package io.bloomery.cli.text;

import io.bloomery.error.StoreException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Puts any failure into the one line that the user sees. */
public final class Failures {
  private Failures() {}

  public static String describe(Throwable failure) {

    if (failure instanceof ParameterException usage) {
      return describeUsage(usage);
    }
    if (failure instanceof OutOfMemoryError) {
      return "out of memory; give Java more, as with JAVA_OPTS=-Xmx2g";
    }
    boolean isWrittenForUsers =
        failure instanceof ToolException
            || failure instanceof StoreException
            || failure instanceof IllegalArgumentException;
    String message = failure.getMessage();
    return isWrittenForUsers && message != null ? message : failure.toString();
  }

  private static String describeUsage(ParameterException usage) {
    CommandLine command = usage.getCommandLine();
    boolean isTool = !command.getSubcommands().isEmpty();
    String problem = usage.getMessage();
    if (usage instanceof UnmatchedArgumentException unmatched && !unmatched.isUnknownOption()) {
      String what = isTool ? "Unknown command" : "Unexpected argument";
      problem = what + ": '" + unmatched.getUnmatched().get(0) + "'";
    }
    List<String> unknown = command.getUnmatchedArguments();
    if (!isTool && !unknown.isEmpty() && unknown.get(0).startsWith("-")) {
      problem = "Unknown option: '" + unknown.get(0) + "' (if it is no option, put -- before it)";
    }
    return problem + "; see '" + command.getCommandSpec().qualifiedName() + " --help'";
  }
}
