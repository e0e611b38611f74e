package manifests

import (
	"context"
	"sync"
	"testing"
	"time"

	certmanagerv1 "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	"github.com/cert-manager/cert-manager/pkg/controller"
	"github.com/cert-manager/cert-manager/pkg/controller/cainjector"
	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/stillpod/stillpod/e2e/internal/harness"

	// Each of these registers one of cert-manager's controllers, or a kind of issuer.
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificaterequests/approver"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificaterequests/ca"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificaterequests/selfsigned"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/issuing"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/keymanager"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/readiness"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/requestmanager"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/trigger"
	_ "github.com/cert-manager/cert-manager/pkg/controller/issuers"
	_ "github.com/cert-manager/cert-manager/pkg/issuer/ca"
	_ "github.com/cert-manager/cert-manager/pkg/issuer/selfsigned"
)

// runCertManager runs its injector, and the controllers that issue certificates, until the test ends.
func runCertManager(t *testing.T, cluster *harness.ControlPlane) {
	klog.SetLogger(logr.Discard())
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	t.Cleanup(func() { stop(); running.Wait() })

	types := runtime.NewScheme()
	harness.Must(t, scheme.AddToScheme(types))
	harness.Must(t, certmanagerv1.AddToScheme(types))
	asInjector := rest.CopyConfig(cluster.Config)
	asInjector.UserAgent = "cert-manager-cainjector/test"
	injector, err := manager.New(asInjector, manager.Options{Scheme: types, Metrics: server.Options{BindAddress: "0"}, Controller: config.Controller{SkipNameValidation: new(true)}})
	harness.Must(t, err)
	harness.Must(t, cainjector.RegisterAllInjectors(ctx, injector, cainjector.SetupOptions{
		EnableCertificatesDataSource: true,
		EnabledReconcilersFor:        map[string]bool{cainjector.ValidatingWebhookConfigurationName: true, cainjector.MutatingWebhookConfigurationName: true},
	}))
	running.Go(func() { _ = injector.Start(ctx) }) // The test sees whether it injects.

	factory, err := controller.NewContextFactory(ctx, controller.ContextOptions{
		Kubeconfig:         harness.Kubeconfig(t, cluster.Config),
		CertificateOptions: controller.CertificateOptions{CertificateRequestMinimumBackoffDuration: time.Second, CertificateRequestMaximumBackoffDuration: time.Minute},
	})
	harness.Must(t, err)
	for _, construct := range controller.Known() {
		loop, err := construct(factory)
		harness.Must(t, err)
		running.Go(func() { _ = loop.Run(1, ctx) }) // The test sees whether it issues.
	}
	shared, err := factory.Build()
	harness.Must(t, err)
	shared.SharedInformerFactory.Start(ctx.Done())
	shared.KubeSharedInformerFactory.Start(ctx.Done())
}
