package engine_test

import (
	"fmt"
	"log"
	"os"

	"github.com/plangraph/plangraph/engine"
	"github.com/plangraph/plangraph/engine/wire"
)

const configuration = `
resource "terraform_data" "network" {}

resource "terraform_data" "server" {
  input = terraform_data.network.id
}
`

func ExamplePlan() {
	result, err := engine.Plan(wire.Request{Files: map[string]wire.Content{"main.tf": []byte(configuration)}})
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range result.Steps {
		fmt.Println(step.Wave, step.ID)
	}
	// Output:
	// 0 create terraform_data.network
	// 1 create terraform_data.server
}

// A kept result answers further calls without a second plan.
func ExampleSession_Do() {
	var session engine.Session
	request := wire.Request{Files: map[string]wire.Content{"main.tf": []byte(configuration)}}
	session.Do(wire.Call{Op: wire.CallPlan, Request: &request, Keep: true})

	question := wire.Question{A: "terraform_data.network", B: "terraform_data.server"}
	reply := session.Do(wire.Call{Op: wire.CallWhy, Question: question, Format: wire.Text})
	fmt.Print(string(reply.Body))
	// Output:
	// terraform_data.server waits for terraform_data.network.
	//
	//        create terraform_data.network
	//   then create terraform_data.server
	//        terraform_data.server refers to terraform_data.network in input. (main.tf:5)
}

func ExampleSession_Handle() {
	var session engine.Session
	if err := session.Handle(os.Stdout, []byte(`{"protocol": 1, "op": "format", "text": "a=1\n"}`)); err != nil {
		fmt.Println(err)
	}
	// Output:
	// {"protocol":1,"status":"ok","media_type":"text/plain; charset=utf-8"}
	// a = 1
}
