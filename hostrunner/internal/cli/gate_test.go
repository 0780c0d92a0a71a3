package cli

import "testing"

func TestGateFlags(t *testing.T) {
	folder(t, map[string]string{
		"old/main.tf": "resource \"aws_db_instance\" \"main\" {}\nmodule \"m\" {\n source = \"acme/m/aws\"\n}",
		"new/main.tf": "module \"m\" {\n source = \"acme/m/aws\"\n size = 2\n}",
	})
	const check = "check --before old new "
	contains(t, run(t, check).exits(0).stdout, "destroy aws_db_instance.main (holds data)", "change module.m")
	run(t, check+"--fail-on-destroy aws_s3_*").exits(0)
	contains(t, run(t, check+"--fail-on-destroy aws_s3_* -fail-on-destroy aws_db_* --fail-on never").exits(3).stdout, "aws_db_instance.main is destroyed")
	contains(t, run(t, check+"--fail-on-unseen --format sarif").exits(3).stderr, "failed --fail-on-unseen: module.m")
	contains(t, run(t, check+"--fail-on-destroy a_b.c[prod]").exits(2).stderr, "single quotes")
	run(t, check+"--fail-on-destroy=").exits(2)
	contains(t, run(t, check+"--all-assumptions").exits(0).stdout, "The source of module.m")
}
