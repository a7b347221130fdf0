const { startupSnapshot } = process.getBuiltinModule('node:v8');
startupSnapshot.setDeserializeMainFunction(() => {});
