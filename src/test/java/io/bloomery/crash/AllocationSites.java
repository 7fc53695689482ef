package io.bloomery.crash;

import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Adds a call of {@link FailingHeap#allocate} wherever a method makes an object, an array, a lambda
 * that captures or a joined string, or has a collection or a logger of the JDK allocate for it.
 */
final class AllocationSites extends MethodVisitor {
  private static final Set<String> ALLOCATING_METHODS =
      Set.of(
          "add", "addAll", "addLast", "put", "of", "copyOf", "copyOfRange", "iterator", "stream");

  private final String method;
  private int line;

  private AllocationSites(MethodVisitor next, String method) {
    super(Opcodes.ASM9, next);
    this.method = method;
  }

  static byte[] instrument(byte[] code) {
    ClassReader reader = new ClassReader(code);
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            return new AllocationSites(
                super.visitMethod(access, name, descriptor, signature, exceptions),
                reader.getClassName() + "." + name);
          }
        },
        0);
    return writer.toByteArray();
  }

  @Override
  public void visitLineNumber(int line, Label start) {
    this.line = line;
    super.visitLineNumber(line, start);
  }

  /** The call comes second, because stack frames name a new object by the label of its NEW. */
  @Override
  public void visitTypeInsn(int opcode, String type) {
    super.visitTypeInsn(opcode, type);
    if (opcode == Opcodes.NEW || opcode == Opcodes.ANEWARRAY) {
      addSite(type);
    }
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    if (opcode == Opcodes.NEWARRAY) {
      addSite("an array");
    }
    super.visitIntInsn(opcode, operand);
  }

  @Override
  public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
    addSite("an array");
    super.visitMultiANewArrayInsn(descriptor, dimensions);
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    if (takesArguments(descriptor) && Type.getReturnType(descriptor).getSort() == Type.OBJECT) {
      addSite("a lambda or a string");
    }
    super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    boolean isCollection = owner.startsWith("java/util/") && !owner.contains("/atomic/");
    boolean isConstant = name.equals("of") && !takesArguments(descriptor);
    if (owner.equals("java/lang/System$Logger")
        || (isCollection && ALLOCATING_METHODS.contains(name) && !isConstant)) {
      addSite(owner + "." + name);
    }
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
  }

  private static boolean takesArguments(String descriptor) {
    return Type.getArgumentCount(descriptor) > 0;
  }

  private void addSite(String what) {
    super.visitLdcInsn(FailingHeap.newSite(method + ":" + line + " (" + what + ")"));
    super.visitMethodInsn(
        Opcodes.INVOKESTATIC, Type.getInternalName(FailingHeap.class), "allocate", "(I)V", false);
  }
}
