import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Types;

/** Every call of DatabaseMetaData that asks the server or returns rows. */
final class Browsing {
    private Browsing() {}

    static void run(DatabaseMetaData meta) {
        Transcript.section("server", () -> Transcript.print(
                meta.getDatabaseProductName(), meta.getDatabaseMajorVersion(), meta.getUserName(), meta.isReadOnly(),
                meta.getMaxColumnNameLength(), meta.getMaxColumnsInIndex(), meta.getDefaultTransactionIsolation()));
        Transcript.section("getSQLKeywords", () -> Transcript.print(meta.getSQLKeywords()));
        Transcript.list("getClientInfoProperties", meta::getClientInfoProperties);
        Transcript.list("getCatalogs", meta::getCatalogs);
        Transcript.list("getSchemas", meta::getSchemas);
        Transcript.list("getSchemas by pattern", () -> meta.getSchemas("shop", "data%"));
        tables(meta);
        keys(meta);
        routinesAndTypes(meta);
    }

    private static void tables(DatabaseMetaData meta) {
        Transcript.list("getTableTypes", meta::getTableTypes);
        Transcript.list("getTables", () -> meta.getTables(null, null, "%", new String[] {"TABLE", "VIEW", "FOREIGN TABLE"}));
        Transcript.list("getTables by pattern", () -> meta.getTables("shop", "datasets", "every\\_%", null));
        Transcript.list("getColumns", () -> meta.getColumns(null, "datasets", "%", "%"));
        Transcript.list("getColumns of nodes", () -> meta.getColumns(null, "public", null, null));
        Transcript.list("getColumns by pattern", () -> meta.getColumns("shop", null, "Price List", "%\\%"));
        Transcript.list("getColumns of a catalog", () -> meta.getColumns(null, "pg_catalog", "pg_namespace", null));
        Transcript.list("getTablePrivileges", () -> meta.getTablePrivileges(null, "datasets", "%"));
        Transcript.list("getColumnPrivileges", () -> meta.getColumnPrivileges(null, "datasets", "customers", "%"));
        Transcript.list("getVersionColumns", () -> meta.getVersionColumns(null, "datasets", "customers"));
    }

    private static void keys(DatabaseMetaData meta) {
        Transcript.list("getPrimaryKeys", () -> meta.getPrimaryKeys(null, "public", "accounts"));
        Transcript.list("getImportedKeys", () -> meta.getImportedKeys(null, "public", "purchases"));
        Transcript.list("getExportedKeys", () -> meta.getExportedKeys(null, "public", "accounts"));
        Transcript.list("getCrossReference", () -> meta.getCrossReference(null, "public", "accounts", null, "public", "purchases"));
        Transcript.list("getIndexInfo", () -> meta.getIndexInfo(null, "public", "purchases", false, true));
        Transcript.list("getBestRowIdentifier",
                () -> meta.getBestRowIdentifier(null, "public", "purchases", DatabaseMetaData.bestRowSession, true));
    }

    private static void routinesAndTypes(DatabaseMetaData meta) {
        Transcript.list("getFunctions", () -> meta.getFunctions(null, "datasets", "%"));
        Transcript.list("getFunctions by name", () -> meta.getFunctions(null, "pg_catalog", "split\\_part"));
        Transcript.list("getFunctionColumns", () -> meta.getFunctionColumns(null, "pg_catalog", "split\\_part", "%"));
        Transcript.list("getProcedures", () -> meta.getProcedures(null, null, "%"));
        Transcript.list("getProcedureColumns", () -> meta.getProcedureColumns(null, "pg_catalog", "split\\_part", "%"));
        Transcript.list("getUDTs", () -> meta.getUDTs(null, "datasets", "%", new int[] {Types.STRUCT, Types.DISTINCT}));
        Transcript.section("getTypeInfo", () -> typeInfo(meta));
    }

    /** The driver leaves types of one kind in the order in which the server stores them. */
    private static void typeInfo(DatabaseMetaData meta) throws SQLException {
        Transcript.lines(meta.getTypeInfo()).stream().sorted().forEach(Transcript::print);
    }
}
