# igraph reads GML, GraphML, Pajek, DL and LGL for graph-import. Where it is missing, the tool is built
# without those formats, so that the pipelines still read all the others.
igraph = $(shell echo 'int main(void) { return 0; }' | $(CC) $(CPPFLAGS) $(LDFLAGS) \
    -include igraph/igraph.h -x c - -ligraph -o /dev/null 2>/dev/null && echo yes)

$(BUILD)/obj/tools/graph/import_igraph.o $(BUILD)/tidy/tools/graph/import_igraph.ok: \
    private LANGUAGE += $(if $(igraph),-DHAVE_IGRAPH)
$(BUILD)/bin/graph-import: private LIBRARIES += $(if $(igraph),-ligraph)
